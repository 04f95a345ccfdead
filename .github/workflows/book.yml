# Test every change. From main, publish the site too.
# Once, in the repository's settings: set Pages' source to "GitHub Actions".
name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Lint, the pins on every system, the tests, the wheel, and the lower bounds.
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # Without git, the checkout has no history.
      - run: |
          apt-get update -qq && apt-get install -y -qq git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # a test builds the book folders of earlier releases
      - run: .ci/run

  # What the README asks of a user, on the other systems.
  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.12" }
          - { os: macos-latest, python: "3.14" }
          - { os: macos-15-intel, python: "3.13" }
          - { os: ubuntu-24.04-arm, python: "3.11" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint constraints.txt --editable ".[book,dev]"
      - run: pytest tests/{_fast,core,cmeans,rough,maps,metrics,plot,datasets} tests/test_*.py
      - run: protolab build --strict
      - run: protolab run heskes -p sigma 1.5
      - run: |
          protolab assignments release class
          cp class/notebooks/1-kmeans-fcm.ipynb class/submissions/山田.ipynb
          protolab assignments grade class > grading.log

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: make pdf # the site and its PDF, printed by the runner's own Chrome
        env:
          PROTOLAB_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - run: test -s _build/html/_static/labs/worker.js # a site of stills is not published
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v7
        with:
          name: launch
          path: _build/launch

  deploy:
    if: github.event_name == 'push'
    needs: [test, site]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5

  # The Binder and Colab buttons open this branch. It is replaced on every push.
  notebooks:
    if: github.event_name == 'push'
    needs: [test, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: launch
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --quiet --initial-branch built-notebooks
          git add .
          git -c user.name=github-actions -c user.email=github-actions@github.com \
            commit --quiet --message "Build the notebooks of $GITHUB_SHA"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" built-notebooks
