"""Finding photo files, decoding them and making thumbnails."""
