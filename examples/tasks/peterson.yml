format_version: '2.0'
input_files: '../peterson.c'
properties:
  - property_file: unreach-call.prp
    expected_verdict: true
  - property_file: no-data-race.prp
    expected_verdict: true
options:
  language: C
  data_model: LP64
