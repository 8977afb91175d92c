- a: 'b'
  c: d
    e
  # f
  g: |+
    h  # f
  g: |+
   
  c: d
     |+