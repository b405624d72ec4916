"""Lu et al. (2016): the taggers, and the features of Tables 2 and 3."""
