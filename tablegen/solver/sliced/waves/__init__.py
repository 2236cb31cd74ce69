"""One wave over the planes. The same source is compiled for three sets of instructions."""
