"""From the evidence of many outfits to named styles, by way of the topic model."""
