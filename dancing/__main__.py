"""`python -m dancing`."""

from dancing.cli import launch

if __name__ == "__main__":
    launch()
