"""What is taken away: charts, moodboards, and the pages that reports are made of."""
