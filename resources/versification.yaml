# Paratext's standard versifications, by their numbers in Settings.xml. The Septuagint's (2) and the Vulgate's (3) are
# not here.
#
# file       the table in usfmtc to start from
# like       or another of these, for the 66 books that all canons have
# original   books that start from the original's table instead
# ahead      [book, first, last]: these chapters are the next ones of the original
# lines      what differs then, as in a .vrs file. The original's verses are on the right, where 0 is none of them
schemes:
  1: {name: Original, file: org.vrs}
  4:
    name: English
    file: eng.vrs
    # Verses that are joined or split, where usfmtc's table gives one half only.
    lines: |
      NUM 26:1 = NUM 25:19
      NUM 26:1 = NUM 26:1
      1SA 20:42 = 1SA 20:42
      1SA 20:42 = 1SA 21:1
      &1KI 22:43 = 1KI 22:43-44
      &1CH 12:4 = 1CH 12:4-5
      NEH 7:68 = NEH 7:0
      &PSA 13:5-6 = PSA 13:6
      ISA 63:19 = ISA 63:19
      ISA 64:1 = ISA 63:19
      &2CO 13:12-13 = 2CO 13:12
      2CO 13:14 = 2CO 13:13
  5:
    name: Russian Protestant
    like: 4
    original: [PSA, ECC, SNG, JOB, JON, ACT, 2CO]
    ahead: [[PSA, 10, 112], [PSA, 116, 145]]
    lines: |
      LEV 14:56
      &LEV 14:55 = LEV 14:55-56
      LEV 14:56 = LEV 14:57
      NUM 12:15 13:34 29:39 30:17
      NUM 13:1 = NUM 12:16
      NUM 13:2-34 = NUM 13:1-33
      NUM 30:1-17 = NUM 30:1-17
      JOS 5:16 6:26
      JOS 5:16 = JOS 6:1
      JOS 6:1-26 = JOS 6:2-27
      1SA 20:43 23:28 24:23
      1SA 20:42 = 1SA 20:42
      1SA 20:43 = 1SA 21:1
      1SA 24:1-23 = 1SA 24:1-23
      JOB 39:35 40:27
      JOB 39:31-35 = JOB 40:1-5
      JOB 40:1-27 = JOB 40:6-32
      PSA 9:39 113:26 114:9 115:10 141:7 146:11 147:9
      PSA 9:22-39 = PSA 10:1-18
      &PSA 86:1-2 = PSA 87:1
      PSA 86:2 = PSA 87:2
      PSA 89:1 = PSA 90:0
      PSA 89:2-6 = PSA 90:1-5
      PSA 89:6 = PSA 90:6
      PSA 113:1-8 = PSA 114:1-8
      PSA 113:9-26 = PSA 115:1-18
      PSA 114:1-9 = PSA 116:1-9
      PSA 115:1-10 = PSA 116:10-19
      PSA 141:1-7 = PSA 142:2-8
      PSA 146:1-11 = PSA 147:1-11
      PSA 147:1-9 = PSA 147:12-20
      SNG 1:16
      SNG 1:1-16 = SNG 1:2-17
      ISA 3:25
      &ISA 3:19 = ISA 3:19-20
      ISA 3:20-25 = ISA 3:21-26
      DAN 3:33 4:34
      DAN 4:1-34 = DAN 4:1-34
      HOS 13:15 14:10
      HOS 14:1-10 = HOS 14:1-10
      ROM 14:26 16:24
      ROM 14:24-26 = ROM 16:25-27
      2CO 11:32
      &2CO 11:32 = 2CO 11:32-33
      REV 12:17
      REV 13:1 = REV 12:18
      REV 13:1 = REV 13:1
  6:
    name: Russian Orthodox
    like: 5
    # What it has from the Greek.
    lines: |
      JOS 24:36
      &JOS 24:34-36 = JOS 24:0
      2CH 37:12
      &2CH 37:1-12 = 2CH 37:0
      PSA 114:8 151:7
      &PSA 114:8 = PSA 116:8-9
      PSA 151:1-7 = PS2 1:1-7
      PRO 4:29 13:26 18:25
      &PRO 4:28-29 = PRO 4:0
      PRO 13:14 = PRO 13:0
      PRO 13:15-26 = PRO 13:14-25
      PRO 18:8 = PRO 18:0
      PRO 18:9-25 = PRO 18:8-24
      DAN 3:100 13:64 14:42
      DAN 3:24-90 = DAG 3:24-90
      DAN 3:91-100 = DAN 3:24-33
      DAN 13:1-64 = SUS 1:1-64
      DAN 14:1-42 = BEL 1:1-42

# For a scheme that is not above, the chapters that have the usual number of verses in another order.
reordered:
  2: {EXO: [20, 21, 36], DEU: [5]}

# [book, chapter, verse]: editions end the chapter at this verse or later, and number the verses before it alike.
open_ends: [[MRK, 16, 8], [JHN, 7, 52], [ROM, 16, 23], [3JN, 1, 14], [REV, 12, 17]]
# An edition that lacks this verse has its words in the verse before, or in the first of the next chapter.
absorbed: {3JN: [1, 15], REV: [12, 18]}
