"""Queries to ranked answers."""
