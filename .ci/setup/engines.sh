npm run tools -- node-windows
