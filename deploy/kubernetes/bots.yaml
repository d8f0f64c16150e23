apiVersion: apps/v1
kind: Deployment
metadata:
  name: landlord-bots
spec:
  selector:
    matchLabels: {app: landlord-bots}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: landlord-bots}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: bots
          image: landlord-war
          args: [bot-service, --host, 0.0.0.0, --port, "50052"]
          ports:
            - {name: grpc, containerPort: 50052}
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 5
            timeoutSeconds: 3
          # A frozen process still accepts TCP connections, so the probe makes a real call.
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
# The Service is headless, so that each engine finds every ready pod and calls them in turn.
apiVersion: v1
kind: Service
metadata:
  name: landlord-bots
spec:
  clusterIP: None
  selector: {app: landlord-bots}
  ports:
    - {name: grpc, port: 50052}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: landlord-bots
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: landlord-bots}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: landlord-bots
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: landlord-bots}
---
# The bot service asks for no token, so only engines may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: landlord-bots
spec:
  podSelector:
    matchLabels: {app: landlord-bots}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: landlord-engine}
