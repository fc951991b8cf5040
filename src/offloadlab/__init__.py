"""Build, run and compare OpenMP offload programs."""
