"""Fees, prizes and the treasurer's sheet."""
