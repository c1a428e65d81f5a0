"""Near copies: one picture resized, cropped, mirrored, padded, screenshotted or saved again."""
