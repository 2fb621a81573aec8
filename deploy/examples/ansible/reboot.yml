# Reboots the control-plane Nodes one at a time, each only when the others can carry the cluster.
#
#   ansible-playbook --inventory inventory.yml reboot.yml
#
# kubectl and control-plane-exporter run on this machine, and must be on its PATH.
# The kubeconfig must name an API address that survives each Node, such as a load balancer's.
- name: Reboot the control plane, one Node at a time
  hosts: control_plane
  serial: 1
  any_errors_fatal: true
  gather_facts: false
  vars:
    node: "{{ node_name | default(inventory_hostname) }}"
    kubectl: kubectl --request-timeout=20s
    repeats: "{{ retry_count | default(20) }}"
    patience: "{{ timeout_seconds | default(600) }}"
  tasks:
    # Despite any_errors_fatal, Ansible goes on to the next host after one that it could not reach.
    - name: Halt if an earlier host was lost
      ansible.builtin.fail:
        msg: "{{ lost | join(', ') }} could not be reached, and may still be cordoned. Once it is back, uncordon it."
      vars:
        lost: "{{ ansible_play_hosts_all | difference(ansible_play_hosts) }}"
      when: lost | length > 0

    # Ansible runs no rescue for a host that it cannot reach, so find that out before the cordon.
    - name: Reach the host as root
      ansible.builtin.ping:
      become: true

    - name: See whether the Node is cordoned
      ansible.builtin.command: "{{ kubectl }} get node {{ node }} --output=jsonpath={.spec.unschedulable}"
      delegate_to: localhost
      register: cordoned
      changed_when: false
      check_mode: false

    - name: Leave a cordoned Node alone
      ansible.builtin.fail:
        msg: "{{ node }} is cordoned already. If nobody is working on it, run: kubectl uncordon {{ node }}"
      when: cordoned.stdout == "true"

    - name: Take the Node out of service
      delegate_to: localhost
      block:
        # can-stop does not count a cordoned peer. So of two runs that cordon before they ask, only one can get a yes.
        # The pause is random, so that two runs that refuse each other fall out of step.
        - name: Cordon the Node, and ask whether it can stop
          ansible.builtin.shell: |
            {{ kubectl }} cordon {{ node }} && control-plane-exporter can-stop {{ node }} && exit
            {{ kubectl }} uncordon {{ node }}
            exit 1
          register: claim
          until: claim is not failed
          retries: "{{ repeats }}"
          delay: "{{ range(5, 25) | random }}"

        # With the guard on, this waits until the previous Node's guard is ready again. The exporter's pod has an emptyDir.
        - name: Drain the Node
          ansible.builtin.command: "{{ kubectl }} drain {{ node }} --ignore-daemonsets --delete-emptydir-data --timeout={{ patience }}s"

        - name: Ask again, since a drain can take minutes
          ansible.builtin.command: control-plane-exporter can-stop {{ node }}
          register: answer
          until: answer is not failed
          retries: "{{ repeats }}"
          delay: 15
          changed_when: false
      rescue:
        - name: Give back the Node, which was not stopped
          ansible.builtin.command: "{{ kubectl }} uncordon {{ node }}"
          register: given_back
          until: given_back is not failed
          retries: "{{ repeats }}"

        - name: Halt
          ansible.builtin.fail:
            msg: "{{ node }} was not stopped, and is uncordoned again. The first task that failed says why."

    - name: Stop the Node, and bring it back
      block:
        # Put your own tasks here, such as an upgrade of packages or "kubeadm upgrade node".

        # A drain leaves static pods running, so this is what stops the components.
        - name: Reboot the host
          ansible.builtin.reboot:
            reboot_command: "{{ reboot_command | default(omit) }}"
            boot_time_command: "{{ boot_time_command | default(omit) }}"
            reboot_timeout: "{{ patience }}"
          become: true

        - name: Wait until the Node is back, and each of its components works
          ansible.builtin.command: control-plane-exporter wait --node={{ node }} --timeout={{ patience }}s
          delegate_to: localhost
          changed_when: false

        # The Node's check of etcd has already shown that etcd has a leader.
        - name: Wait until the other components have leaders
          ansible.builtin.command: control-plane-exporter wait {{ item }}
          loop: [kube-controller-manager, kube-scheduler]
          delegate_to: localhost
          changed_when: false

        - name: Uncordon the Node
          ansible.builtin.command: "{{ kubectl }} uncordon {{ node }}"
          delegate_to: localhost
          register: uncordon
          until: uncordon is not failed
          retries: "{{ repeats }}"
      rescue:
        # A Node that may be down keeps its cordon, which holds other runs off.
        - name: Halt
          ansible.builtin.fail:
            msg: "{{ node }} is still cordoned. Once it is back, run: kubectl uncordon {{ node }}"
