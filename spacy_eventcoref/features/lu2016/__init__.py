"""The features of Lu et al. (2016), Tables 2 and 3."""
