name: Ball
source: Programmers 87391
validation: custom
