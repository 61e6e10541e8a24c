"""Fits the weights in `crates/context/weights`."""
