# A training run: two workers with a GPU each.
apiVersion: batch/v1
kind: Job
metadata: {namespace: ml, name: train}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: example.com/train:1
        resources: {requests: {cpu: "6", memory: 40Gi}, limits: {nvidia.com/gpu: "1"}}
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
