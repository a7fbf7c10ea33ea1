"""The ways to answer a question, a file or a folder each.

`method.py` says what they all offer, and `portfolio.py` how they share the time.
"""
