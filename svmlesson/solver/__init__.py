"""The dual problem and how it is solved. Read problem.py, solve.py, smo.py and certificate.py.

The package `engineering` makes it fast and robust. Those four files can be understood without it.
"""
