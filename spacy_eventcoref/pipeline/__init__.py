"""The pipeline components. What scores a Doc comes from the config."""
