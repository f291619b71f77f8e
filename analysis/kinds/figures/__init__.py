"""Figures too involved to sit inside their kind's file."""
