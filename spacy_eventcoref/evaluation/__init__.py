"""Score Docs, pipelines and files against gold annotation."""
