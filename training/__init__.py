"""Training sets and scripts for the agents' small local models."""
