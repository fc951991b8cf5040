"""From config to plans: which cases there are, and all that a node needs to run them."""
