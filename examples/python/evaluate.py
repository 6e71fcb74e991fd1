"""Solves a case file. Usage: python evaluate.py CASES"""

import sys

import gridjudge

with gridjudge.Client() as judge, open(sys.argv[1], "rb") as lines:
    for result in judge.evaluate(line for line in lines if line.strip()):
        print(result.id, result.error or result.answer, result.verdict or "")
