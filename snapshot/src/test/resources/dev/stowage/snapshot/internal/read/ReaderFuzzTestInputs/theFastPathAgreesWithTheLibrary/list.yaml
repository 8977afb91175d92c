apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: "web"
    uid: u
  spec:
    containers:
    - env:
      - name: A
      args:
      - |
        a
      resources: {}
    overhead:
      memory: 512m
    priority: 0x1F
kind: List
