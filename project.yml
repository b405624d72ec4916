title: spacy-eventcoref
description: >-
  Train and evaluate event coreference pipelines. Corpora are downloaded from their pinned public
  sources, or read from the folder that EVENTCOREF_DATA names. Each workflow gets its own, so
  `spacy project assets` has nothing to do.

vars:
  seed: 0
  # Parses and encoder output, kept between runs.
  cache: training/cache
  # The student's teacher: the trained one, or en_trf for the shipped one.
  teacher: training/en-teacher.msgpack
  # The CoNLL-2012 folder, which holds train, development and test. Empty: OntoGUM and OpenBoek.
  conll2012: ""
  # Folders of the KBP 2015 training and evaluation releases, and of the Rich ERE releases (with
  # commas between them). Empty: CASIE and MEANTIME.
  kbp2015_train: ""
  kbp2015_test: ""
  rich_ere: ""
  # The ACE 2005 folder. Empty: CEC and UMR.
  ace2005: ""
  # A folder of Chinese word lists. Empty: they are induced from the training data.
  lexicons: ""
  # The transformer pipeline's encoder: a name on the Hugging Face Hub, or a folder.
  encoder: FacebookAI/roberta-base

directories: [corpus, training, results, packages]

workflows:
  en:
    [en-data, en-corpus, en-draft, en-teacher, en-teach, en-student, en-train, en-trf, en-evaluate,
    en-package]
  zh:
    [en-data, en-corpus, zh-data, zh-corpus, zh-draft, zh-teacher, zh-teach, zh-student, zh-train,
    zh-evaluate]
  incidents: [en-data, en-corpus, incidents-train, incidents-evaluate]
  teaching: [casie-data, en-data, en-corpus, teaching-evaluate]
  casie: [casie-data, en-export, casie-train, casie-evaluate, casie-package]
  transformer: [casie-data, transformer-train, transformer-tune, transformer-evaluate]
  lu2016: [lu2016-tables]
  lu2016-zh: [lu2016-zh-tables]
  li2012: [li2012-tables]

commands:
  - name: en-data
    help: Fetch and convert the English model's corpora. It always runs, and skips what is unchanged.
    script:
      - >-
        python -m workflows.data ecbplus meantime gum gvc gvc-train geneva gap qanom timeset
        wikievents wikievents-train hieve m2e2
    no_skip: true

  - name: en-corpus
    help: Join the corpora with the model-labelled assets.
    script:
      - python -m workflows.english_corpus
    deps:
      - assets
      - workflows/english_corpus.py
      - workflows/english_labels.py
      - workflows/english_mappings.py
      - corpus/ecbplus.manifest.json
      - corpus/meantime.manifest.json
      - corpus/gum.manifest.json
      - corpus/gvc.manifest.json
      - corpus/gvc-train.manifest.json
      - corpus/geneva.manifest.json
      - corpus/gap.manifest.json
      - corpus/qanom.manifest.json
      - corpus/timeset.manifest.json
      - corpus/wikievents-train.manifest.json
    outputs:
      [corpus/en-train.spacy, corpus/en-dev.spacy, corpus/en-test.spacy, corpus/en-unlabelled.spacy]

  - name: en-draft
    help: Train a quick network, which supplies the layers that a corpus lacks.
    script:
      - >-
        python -m workflows.network lessons configs/en-network.cfg draft corpus/en-train.spacy
        --output training/en-draft-lessons --cache ${vars.cache}
      - >-
        python -m workflows.network train configs/en-network.cfg draft training/en-draft-lessons
        training/en-draft.msgpack --seed ${vars.seed}
    deps: [configs/en-network.cfg, corpus/en-train.spacy]
    outputs: [training/en-draft.msgpack]

  - name: en-teacher
    help: Train the adapters and heads of roberta-base, and calibrate them on dev.
    script:
      - >-
        python -m workflows.network lessons configs/en-network.cfg teacher corpus/en-train.spacy
        --output training/en-teacher-lessons --annotator training/en-draft.msgpack
        --cache ${vars.cache}
      - >-
        python -m workflows.network train configs/en-network.cfg teacher training/en-teacher-lessons
        training/en-teacher.msgpack --dev corpus/en-dev.spacy --seed ${vars.seed}
    deps: [configs/en-network.cfg, corpus/en-train.spacy, training/en-draft.msgpack]
    outputs: [training/en-teacher.msgpack]

  - name: en-teach
    help: Let the teacher answer every question on the labelled and the unlabelled texts.
    script:
      - >-
        python -m workflows.network lessons configs/en-network.cfg student corpus/en-train.spacy
        corpus/en-unlabelled.spacy --output training/en-student-lessons --distil
        --annotator ${vars.teacher} --cache ${vars.cache}
    no_skip: true

  - name: en-student
    help: Train the student on those answers and the labels, and calibrate it on dev.
    script:
      - >-
        python -m workflows.network train configs/en-network.cfg student training/en-student-lessons
        training/en-student.msgpack --dev corpus/en-dev.spacy --seed ${vars.seed}
    no_skip: true

  - name: en-train
    help: Build the pipeline around the student, and tune its thresholds and formulas on dev.
    script:
      - >-
        python -m workflows.train configs/en.cfg training/en corpus/en-train.spacy
        corpus/en-dev.spacy --seed ${vars.seed}
    deps: [configs/en.cfg, corpus/en-dev.spacy, training/en-student.msgpack]
    outputs: [training/en]

  - name: en-trf
    help: The same around the teacher.
    script:
      - >-
        python -m workflows.train configs/en.cfg training/en_trf corpus/en-train.spacy
        corpus/en-dev.spacy --network training/en-teacher.msgpack --seed ${vars.seed}
    deps: [configs/en.cfg, corpus/en-dev.spacy, training/en-teacher.msgpack]
    outputs: [training/en_trf]

  - name: en-evaluate
    help: Score both English models on the test splits, and joint inference over three seeds.
    script:
      - python -m workflows.english_report training/en
      - python -m workflows.english_report training/en_trf
      - python -m workflows.joint_gain training/en

  - name: en-package
    help: Build the library's wheel and the model's, and try them in a clean environment.
    script:
      - python -m workflows.package training/en --credits assets/credits.json

  - name: teaching-evaluate
    help: Teach CASIE's and seven business types from a few articles, and measure `suggest`.
    script:
      - python -m workflows.teaching_report casie
      - python -m workflows.teaching_report business
      - python -m workflows.teaching_report active --articles 5

  - name: en-ship
    help: Replace the weights inside the library with the trained ones.
    script:
      - python -m workflows.ship install training/en
      - python -m workflows.ship install training/en_trf --name en_trf

  - name: en-export
    help: Save the shipped model as an ordinary pipeline, for configs that take components from it.
    script:
      - python -m workflows.ship export training/en-shipped
    deps: [spacy_eventcoref/models/en]
    outputs: [training/en-shipped]

  - name: zh-data
    help: Fetch and convert FewFC, and CEC and UMR, which only check the Chinese model.
    script:
      - python -m workflows.data fewfc cec umr
    no_skip: true

  - name: zh-corpus
    help: Join the Chinese corpora with the model-labelled assets.
    script:
      - python -m workflows.chinese_corpus
    deps: [assets, workflows/chinese_corpus.py, workflows/chinese_texts.py, corpus/fewfc.manifest.json]
    outputs: [corpus/zh-train.spacy, corpus/zh-unlabelled.spacy, corpus/zh-dev.spacy]

  - name: zh-draft
    help: Train a quick Chinese network, which supplies the layers that a corpus lacks.
    script:
      - >-
        python -m workflows.network lessons configs/zh-network.cfg draft corpus/zh-train.spacy
        --output training/zh-draft-lessons --cache ${vars.cache}
      - >-
        python -m workflows.network train configs/zh-network.cfg draft training/zh-draft-lessons
        training/zh-draft.msgpack --seed ${vars.seed}
    deps: [configs/zh-network.cfg, corpus/zh-train.spacy]
    outputs: [training/zh-draft.msgpack]

  - name: zh-teacher
    help: Train the adapters and heads of xlm-roberta-base on the Chinese and the English labels.
    script:
      - >-
        python -m workflows.network lessons configs/en-network.cfg draft corpus/en-train.spacy
        --output training/zh-english-lessons --annotator en --cache ${vars.cache}
      - >-
        python -m workflows.network lessons configs/zh-network.cfg teacher corpus/zh-train.spacy
        --output training/zh-teacher-lessons --annotator training/zh-draft.msgpack
        --cache ${vars.cache}
      - >-
        python -m workflows.network train configs/zh-network.cfg teacher training/zh-teacher-lessons
        training/zh-teacher.msgpack --more-lessons training/zh-english-lessons
        --dev corpus/zh-dev.spacy --seed ${vars.seed}
    deps: [configs/zh-network.cfg, corpus/zh-train.spacy, training/zh-draft.msgpack]
    outputs: [training/zh-teacher.msgpack]

  - name: zh-teach
    help: Let that teacher answer every question on the Chinese texts.
    script:
      - >-
        python -m workflows.network lessons configs/zh-network.cfg student corpus/zh-train.spacy
        corpus/zh-unlabelled.spacy --output training/zh-student-lessons --distil
        --annotator training/zh-teacher.msgpack --cache ${vars.cache}
    no_skip: true

  - name: zh-student
    help: Train the Chinese student on those answers and the labels, and calibrate it on dev.
    script:
      - >-
        python -m workflows.network train configs/zh-network.cfg student training/zh-student-lessons
        training/zh-student.msgpack --dev corpus/zh-dev.spacy --seed ${vars.seed}
    no_skip: true

  - name: zh-train
    help: Build the pipeline around it, and tune its thresholds and formulas on dev.
    script:
      - python -m workflows.ship base zh_core_web_sm training/zh-base
      - >-
        python -m workflows.train configs/zh.cfg training/zh corpus/zh-train.spacy
        corpus/zh-dev.spacy --seed ${vars.seed}
    deps: [configs/zh.cfg, corpus/zh-dev.spacy, training/zh-student.msgpack]
    outputs: [training/zh]

  - name: zh-evaluate
    help: Score it on CEC, UMR and FewFC, and measure linking and teaching.
    script:
      - python -m workflows.chinese_report training/zh
      - python -m workflows.chinese_tools_report --model training/zh

  - name: zh-ship
    help: Replace the Chinese weights, linking lexicon and teaching background inside the library.
    script:
      - python -m workflows.ship install training/zh --name zh
      - python -m workflows.chinese_words

  - name: incidents-train
    help: >-
      Fit the linker on the shipped English model's output, and write it into the library. That
      output is kept in training/incidents; delete the folder when the model changes.
    script:
      - python -m workflows.incident_linker --seed ${vars.seed}
    deps: [assets/labels/incidents, corpus/en-train.spacy, spacy_eventcoref/models/en]
    outputs: [spacy_eventcoref/models/incidents/linker.msgpack]

  - name: incidents-evaluate
    help: Score the links and the dates on the test splits.
    script:
      - python -m workflows.incidents_report
      - python -m workflows.dates_report dev test

  - name: casie-data
    help: Fetch and convert CASIE.
    script:
      - python -m workflows.data casie
    no_skip: true

  - name: casie-train
    help: Fit and tune a pipeline on CASIE's own ontology.
    script:
      - >-
        python -m workflows.train configs/casie.cfg training/casie corpus/casie-train.spacy
        corpus/casie-dev.spacy --cache ${vars.cache} --seed ${vars.seed}
    deps: [configs/casie.cfg, corpus/casie.manifest.json, training/en-shipped]
    outputs: [training/casie]

  - name: casie-evaluate
    help: Score it on the test split, by head and by exact span.
    script:
      - python -m spacy_eventcoref evaluate training/casie corpus/casie-test.spacy --match head --compare
      - python -m spacy_eventcoref evaluate training/casie corpus/casie-test.spacy --match exact

  - name: casie-package
    help: Build the wheels.
    script:
      - >-
        python -m workflows.package training/casie --name eventcoref_casie
        --credits assets/credits.json

  - name: transformer-train
    help: Fine-tune an encoder and the components on CASIE, on a GPU if there is one.
    script:
      - >-
        python -m workflows.transformer_train configs/transformer.cfg training/transformer-run
        corpus/casie-train.spacy corpus/casie-dev.spacy --encoder "${vars.encoder}" --seed ${vars.seed}
    deps: [configs/transformer.cfg, corpus/casie.manifest.json]
    outputs: [training/transformer-run/model-best]

  - name: transformer-tune
    help: Tune the thresholds and the network's weights on dev.
    script:
      - >-
        python -m workflows.transformer_tune training/transformer-run/model-best
        training/transformer corpus/casie-dev.spacy
    deps: [training/transformer-run/model-best, corpus/casie.manifest.json]
    outputs: [training/transformer]

  - name: transformer-evaluate
    help: Score it on the test split, by head and by exact span, and time it on the CPU.
    script:
      - python -m spacy_eventcoref evaluate training/transformer corpus/casie-test.spacy --match head --compare
      - python -m spacy_eventcoref evaluate training/transformer corpus/casie-test.spacy --match exact --compare
      - python -m benchmarks.transformer training/transformer corpus/casie-dev.spacy

  - name: li2012-tables
    help: Rerun Li (2012) on each language, and write its tables, pipelines and CoNLL files.
    script:
      - >-
        python -m workflows.li2012 ontogum:en openboek:nl --fetch
        "--conll2012=${vars.conll2012}"

  - name: li2012-text
    help: The same on OntoGUM's raw text, with trees projected from spaCy's parse.
    script:
      - python -m workflows.li2012 ontogum:en_core_web_md --fetch --output results/li2012-text

  - name: lu2016-tables
    help: Fit the English systems of Lu et al. (2016), and write Tables 4 and 5 to results/.
    script:
      - >-
        python -m workflows.lu2016 en --kbp-train "${vars.kbp2015_train}"
        --kbp-test "${vars.kbp2015_test}" --rich-ere "${vars.rich_ere}" --cache ${vars.cache}

  - name: lu2016-zh-tables
    help: The same for Chinese, by five-fold cross-validation.
    script:
      - >-
        python -m workflows.lu2016 zh --ace "${vars.ace2005}" --lexicons "${vars.lexicons}"
        --cache ${vars.cache}
