from icepool import d10

print(d10.highest(10, 3).mean())
