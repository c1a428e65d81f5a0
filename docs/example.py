"""From a folder of photos to a chart of what sets two of its subfolders apart.

python docs/example.py FOLDER FIRST SECOND CHART.png
"""

import sys

from stylekit import Collection, Comparison
from stylekit.handover.charts import comparison_chart

folder, first, second, chart = sys.argv[1:]
photos = Collection.from_folder(folder)
print(photos.to_dataframe().groupby("style").size())

found = Comparison.of(photos, f"folder={first}", f"folder={second}")
print(found.verdict)
for row in found.findings:
    print(row.feature.title, row.gap)
comparison_chart(found).save(chart)
