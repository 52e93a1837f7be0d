"""A wearer's own models: fitting them, keeping the better, and going back."""
