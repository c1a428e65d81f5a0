"""The parts that the pages are made of. Nothing else in stylekit draws with Streamlit."""
