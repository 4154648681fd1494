"""The files of the bundled data sets; README.md gives the origin and licence of each."""
