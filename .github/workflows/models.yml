# Attaches a model for each language to a release. `lemmaflow get URL` fetches one, also in the slim install.
name: Models

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  model:
    strategy:
      fail-fast: false
      matrix:
        language: [ca, cs, da, de, en, es, fi, fr, hr, id, it, ja, ko, nb, nl, pl, pt, ru, sv, zh]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CODE: ${{ matrix.language }}
      LEMMAFLOW_CACHE: ${{ github.workspace }}/cache
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        run: make setup
      - name: Train
        run: |
          .venv/bin/lemmaflow get "$CODE" --commercial --name released
          cp "$LEMMAFLOW_CACHE/models/released/model.lemmaflow" "$CODE.lemmaflow"
          .venv/bin/lemmaflow info "$CODE.lemmaflow" > "$CODE.json"
      - name: Attach the model, and its sources, licences and scores
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" "$CODE.lemmaflow" "$CODE.json" --clobber --repo "$GITHUB_REPOSITORY"
