"""The candidates and features of Li (2012). One set serves every language."""
