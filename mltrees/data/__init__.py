"""Tables: the Dataset, a reader for each file format, and the bundled sets."""
