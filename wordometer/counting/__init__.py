"""From fixations to words."""
