# kubectl create secret generic gridjudge --from-literal=token="$(openssl rand -hex 32)"
# kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gridjudge
spec:
  selector:
    matchLabels:
      app: gridjudge
  template:
    metadata:
      labels:
        app: gridjudge
    spec:
      # Longer than the pause below, the drain and the 2 seconds for last responses together.
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      # They would add GRIDJUDGE_* variables of their own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          # Built from deploy/Dockerfile. Put your registry before the name.
          image: gridjudge:0.1.0
          args: [serve]
          env:
            - name: GRIDJUDGE_TOKEN
              valueFrom:
                secretKeyRef:
                  name: gridjudge
                  key: token
            - name: GRIDJUDGE_WORKERS
              value: "2"
            # With this budget the worker peaks under 1 GiB. Raise the limit below along with it.
            - name: GRIDJUDGE_MAX_MEMORY_MIB
              value: "512"
            - name: GRIDJUDGE_DRAIN_SECONDS
              value: "20"
            - name: GRIDJUDGE_METRICS_LISTEN
              value: 0.0.0.0:9090
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9090
          # A drain closes the gRPC port, so these get no answer from then on. The pod is already
          # terminating by that time, and Kubernetes does not restart it.
          readinessProbe:
            grpc:
              port: 50051
            periodSeconds: 2
          livenessProbe:
            grpc:
              port: 50051
            timeoutSeconds: 5
          lifecycle:
            # New connections keep coming until every node has heard that the pod is leaving.
            preStop:
              sleep:
                seconds: 5
          resources:
            requests:
              cpu: "2"
              memory: 512Mi
            limits:
              memory: 1280Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: gridjudge
spec:
  selector:
    app: gridjudge
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gridjudge
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: gridjudge
  minReplicas: 2
  maxReplicas: 100
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 60
