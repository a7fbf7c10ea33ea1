"""Choosing a kernel and an order of items for a tree, by estimates of its size."""
