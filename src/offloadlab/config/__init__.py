"""Reading and checking the YAML files that users write."""
