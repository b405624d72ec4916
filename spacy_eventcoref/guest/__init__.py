"""A whole model inside a pipeline that has tokens and annotation of its own."""
