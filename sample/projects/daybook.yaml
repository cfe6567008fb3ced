repo: almanac-works/daybook
license: Apache-2.0
license_file: LICENSE
notice: |
  daybook
  Copyright (c) 2020 The daybook project

  This product includes calendar routines developed by the daybook project.
started_at: 2020-01-20T12:00:00+00:00
module: daybook
source: |
  """Calendar arithmetic."""

  from datetime import timedelta


  def is_leap(year):
      """Tell whether a Gregorian year has 366 days."""
      return year % 4 == 0 and year % 100 != 0


  def quarter(day):
      """Return the quarter, 1 to 4, in which a date falls."""
      return day.month // 3 + 1


  def is_weekend(day):
      return day.weekday() > 5


  def next_workday(day):
      day += timedelta(days=1)
      while day.weekday() > 5:
          day += timedelta(days=1)
      return day


  def hours_between(start, end):
      """Return the number of hours from one datetime to another."""
      return (end - start).seconds / 3600


  def week_label(day):
      week = day.isocalendar()[1]
      return f"{day.year}-W{week:02d}"
fixes:
  - at: 2020-03-02T07:31:18+00:00
    subject: Treat years divisible by 400 as leap years
    old: year % 100 != 0
    new: (year % 100 != 0 or year % 400 == 0)
    test: |
      def test_2000_is_a_leap_year():
          assert daybook.is_leap(2000)
  - at: 2022-07-01T10:12:09+05:30
    subject: Keep the last month of a quarter in that quarter
    old: day.month // 3
    new: (day.month - 1) // 3
    test: |
      def test_december_is_in_the_fourth_quarter():
          from datetime import date

          assert daybook.quarter(date(2021, 12, 5)) == 4
  - at: 2024-08-26T14:55:37+00:00
    subject: Count Saturday as part of the weekend
    old: day.weekday() > 5
    new: day.weekday() >= 5
    test: |
      def test_saturday_is_weekend():
          from datetime import date

          assert daybook.is_weekend(date(2024, 8, 24))


      def test_monday_follows_friday():
          from datetime import date

          assert daybook.next_workday(date(2024, 8, 23)) == date(2024, 8, 26)
  - at: 2025-09-15T09:09:51+00:00
    subject: Include whole days in hours_between
    old: (end - start).seconds
    new: (end - start).total_seconds()
    test: |
      def test_hours_across_days():
          from datetime import datetime

          assert daybook.hours_between(datetime(2025, 1, 1), datetime(2025, 1, 3, 6)) == 54
  - at: 2026-01-01T06:40:00+09:00
    subject: Label weeks with the ISO year around New Year
    old: |2
          week = day.isocalendar()[1]
          return f"{day.year}-W{week:02d}"
    new: |2
          year, week, _ = day.isocalendar()
          return f"{year}-W{week:02d}"
    test: |
      def test_late_december_can_be_week_one():
          from datetime import date

          assert daybook.week_label(date(2025, 12, 30)) == "2026-W01"
