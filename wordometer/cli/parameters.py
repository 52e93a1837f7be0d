"""What several commands take. Dates are ISO 8601 alone, since 01/02 is another day in another country."""

from datetime import UTC, date, datetime, timedelta

import click

EARLIEST_YEAR = 1970
_CLOCKS_AHEAD = timedelta(days=1)  # a time given in another zone may be ahead of ours, but not by more


class _Date(click.ParamType[date]):
    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            day = date.fromisoformat(value)
        except ValueError:
            self.fail(f"{value!r} is not a date such as 2026-03-02.", param, ctx)
        if not EARLIEST_YEAR <= day.year < date.max.year - 1:
            self.fail(f"{value} is out of range.", param, ctx)
        return day


class _Moment(click.ParamType[datetime]):
    """Local time, unless an offset follows."""

    name = "moment"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            moment = datetime.fromisoformat(value)
            moment = moment if moment.tzinfo else moment.astimezone()
        except (ValueError, OverflowError):
            self.fail(
                f"{value!r} is not a time such as '2026-03-02 09:30' or 2026-03-02T09:30+09:00.", param, ctx
            )
        if len(value) <= len("2026-03-02"):
            self.fail(f"{value} needs a time of day, as in '{moment:%Y-%m-%d} 09:30'.", param, ctx)
        if moment.year < EARLIEST_YEAR or moment > datetime.now(UTC) + _CLOCKS_AHEAD:
            self.fail(f"{value} is before {EARLIEST_YEAR} or yet to come.", param, ctx)
        return moment


DATE = _Date()
MOMENT = _Moment()

from_option = click.option("--from", "first", type=DATE, help="The first day, as in 2026-03-02.")
to_option = click.option("--to", "last", type=DATE, help="The last day.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
date_option = click.option("--date", "day", type=DATE, help="Another day than today, as in 2026-03-02.")
