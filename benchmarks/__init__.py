"""Speed, measured side by side with the peers. Run `python -m benchmarks` in the checkout."""
