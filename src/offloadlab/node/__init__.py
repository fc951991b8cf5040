"""The code that runs on a compute node: in a Slurm job, in a local run and in a kit alike.

It uses only the standard library of Python 3.9, and imports nothing else of offloadlab.
"""
