format: jb-book
root: book/index
parts:
  - caption: Crisp and fuzzy clusters
    chapters:
      - file: book/cmeans/kmeans
      - file: book/cmeans/fuzzy-c-means
      - file: book/cmeans/gaps
      - file: book/cmeans/your-own-method
  - caption: Rough clusters
    chapters:
      - file: book/rough/rough-c-means
      - file: book/rough/exrcm-shapes
      - file: book/rough/rcm-objective
      - file: book/rough/rough-sets
      - file: book/rough/rmcm2
      - file: book/rough/recommendation
      - file: book/rough/prototype-graph
      - file: book/rough/barcodes
  - caption: Maps
    chapters:
      - file: book/maps/som
      - file: book/maps/heskes
      - file: book/maps/som-olp
      - file: book/maps/real-maps
  - caption: Objective-based rough clusters
    chapters:
      - file: book/objective/rough-type-2
      - file: book/objective/rough-type-1
      - file: book/objective/rough-non-metric
  - caption: In practice
    chapters:
      - file: book/practice/your-data
      - file: book/practice/how-many
      - file: book/practice/reading-a-map
      - file: book/practice/choosing
  - caption: Studies
    chapters:
      - file: book/practice/comparing-methods
      - file: book/maps/map-rivals
      - file: book/practice/is-doubt-useful
      - file: book/practice/speed
  - caption: Teaching
    chapters:
      - file: book/teaching/assignments
      - file: book/teaching/guide
  - caption: Reference
    chapters:
      - file: book/reference/running
      - file: book/reference/grading
      - file: book/reference/labs
      - file: book/reference/slides
      - file: book/reference/api
      - file: book/reference/defaults
      - file: book/reference/notation
      - file: book/reference/glossary
      - file: book/reference/claims
      - file: book/reference/talk-figures
      - file: book/reference/bibliography
      - file: book/reference/contributing
