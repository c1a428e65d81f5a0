"""The metrics, baselines and labelled data with which styles and words are judged."""
