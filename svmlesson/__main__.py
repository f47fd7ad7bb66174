"""``python -m svmlesson``, for a terminal that does not find the `svmlesson` command."""

from svmlesson.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
