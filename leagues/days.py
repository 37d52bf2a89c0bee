"""A date as it reads in a sentence."""

from datetime import date

from django.utils.dateformat import format as formatted


def day_name(day: date) -> str:
    return formatted(day, "M j, Y")
