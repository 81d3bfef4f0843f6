"""validate.py SCHEMA FILE...: checks JSON files, which may have comments, and exits with 1 if any fails."""

import json
import re
import sys

import jsonschema

STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.S)


def read(path):
    with open(path, encoding="utf-8") as file:
        return json.loads(STRING_OR_COMMENT.sub(lambda found: found.group(1) or "", file.read()))


schema = read(sys.argv[1])
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
failed = False
for path in sys.argv[2:]:
    error = jsonschema.exceptions.best_match(validator.iter_errors(read(path)))
    print(path, f"{error.json_path}: {error.message}" if error else "is valid")
    failed = failed or error is not None
sys.exit(failed)
